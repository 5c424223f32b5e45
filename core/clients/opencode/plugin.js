// Written by `lessonloop hooks install --client opencode`, which replaces any edits.
// It passes OpenCode's events to the lessonloop hook. Whatever breaks here, the agent carries on.
import { execFile, spawnSync } from "node:child_process";

const [program, ...words] = COMMAND;
const OPTIONS = { timeout: 10000, windowsHide: true, encoding: "utf8" };

const parse = (text) => (text ? JSON.parse(text) : {});

// OpenCode denies a call when a plugin throws, so an error of ours must never leave a handler.
const safely = (handler) => async (input, output) => {
  try {
    return await handler(input, output);
  } catch {
    return undefined;
  }
};

export const Lessonloop = async ({ client, directory }) => {
  const parents = new Map(); // Of each subagent's session.
  const created = new Set(); // The sessions that began in this run, and were not resumed.
  const started = new Set();
  const sentBack = new Set();
  const compacting = new Set(); // Their next words are a summary, and no answer.
  const answers = new Map(); // Each session's latest words.
  const running = new Set(); // The calls that we let go ahead, and have heard no result of.
  const prompts = new Map(); // The agent and model of each session's latest prompt.

  const payload = (event, session, fields) => {
    let root = session;
    while (parents.has(root)) root = parents.get(root);
    const agent_id = root === session ? "" : session;
    return JSON.stringify({ hook_event_name: event, session_id: root, agent_id, cwd: directory, ...fields });
  };

  const ask = async (event, session, fields) => {
    const text = await new Promise((resolve) => {
      const child = execFile(program, words, OPTIONS, (_error, output) => resolve(output));
      child.stdin.on("error", () => {});
      child.stdin.end(payload(event, session, fields));
    });
    return parse(text).hookSpecificOutput ?? {};
  };

  // OpenCode does not wait for a handler of its events, and may exit before a child has been given its input.
  const askAtOnce = (event, session, fields) =>
    parse(spawnSync(program, words, { ...OPTIONS, input: payload(event, session, fields) }).stdout);

  const toolFields = (tool, id, args) => ({ tool_name: tool, tool_use_id: id, tool_input: args });

  const denialOf = safely(async ({ tool, sessionID, callID }, { args }) => {
    const answer = await ask("PreToolUse", sessionID, toolFields(tool, callID, args));
    if (answer.permissionDecision === "deny") return answer.permissionDecisionReason;
    Object.assign(args, answer.updatedInput);
    running.add(callID);
    return undefined;
  });

  const stop = (session) => {
    const fields = { last_assistant_message: answers.get(session) ?? "", stop_hook_active: sentBack.delete(session) };
    answers.delete(session);
    const { reason } = askAtOnce("Stop", session, fields);
    // A subagent's parent already has the report.
    if (!reason || parents.has(session)) return undefined;
    sentBack.add(session);
    const parts = [{ type: "text", text: reason, synthetic: true }];
    return client.session.promptAsync({ path: { id: session }, body: { ...prompts.get(session), parts } });
  };

  const partUpdated = (part) => {
    if (part.type === "tool" && part.state.status === "error" && running.delete(part.callID)) {
      const fields = { ...toolFields(part.tool, part.callID, part.state.input), error: part.state.error };
      askAtOnce("PostToolUseFailure", part.sessionID, fields);
    }
    const hasAnswered = part.type === "step-finish" && part.reason === "stop" && answers.has(part.sessionID);
    return hasAnswered ? stop(part.sessionID) : undefined;
  };

  return {
    "tool.execute.before": async (input, output) => {
      const denial = await denialOf(input, output);
      if (denial) throw new Error(denial);
    },

    "tool.execute.after": safely(async ({ tool, sessionID, callID, args }, output) => {
      running.delete(callID);
      // A plugged-in tool has a list of contents in the place of one text.
      const text = output.output ?? output.content?.map((each) => each.text ?? "").join("\n");
      const tool_response = { output: text, exit: output.metadata?.exit };
      const answer = await ask("PostToolUse", sessionID, { ...toolFields(tool, callID, args), tool_response });
      if (!answer.additionalContext) return;
      if (output.output === undefined) output.content.push({ type: "text", text: answer.additionalContext });
      else output.output += `\n\n${answer.additionalContext}`;
    }),

    "chat.message": safely(async ({ sessionID }, { message, parts }) => {
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic);
      if (parents.has(sessionID) || !typed.length) return;
      prompts.set(sessionID, { agent: message.agent, model: message.model });
      const said = [];
      if (!started.has(sessionID)) {
        started.add(sessionID);
        said.push(await ask("SessionStart", sessionID, { source: created.has(sessionID) ? "startup" : "resume" }));
      }
      said.push(await ask("UserPromptSubmit", sessionID, { prompt: typed.map((part) => part.text).join("\n") }));
      const text = said.flatMap((answer) => answer.additionalContext ?? []).join("\n");
      const id = `${parts.at(-1).id}lessonloop`;
      if (text) parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true });
    }),

    "experimental.text.complete": safely(({ sessionID }, { text }) => {
      if (!compacting.delete(sessionID)) answers.set(sessionID, text);
    }),

    "experimental.session.compacting": safely(({ sessionID }) => {
      compacting.add(sessionID);
      answers.delete(sessionID);
      return ask("PreCompact", sessionID);
    }),

    event: safely(({ event: { type, properties } }) => {
      if (type === "session.created") created.add(properties.info.id);
      if (type.startsWith("session.") && properties.info?.parentID) {
        parents.set(properties.info.id, properties.info.parentID);
      }
      return type === "message.part.updated" ? partUpdated(properties.part) : undefined;
    }),
  };
};
