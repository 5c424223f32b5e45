"""One request to Ollama's HTTP API: `python -m` this module with URL MODEL TOKENS, and the prompt as input.

`ollama run` would attach any image whose path a lesson names, and download a missing model unasked. This is a
process of its own so that it is timed and stopped like any other advisor.
"""

import json
import sys
from urllib import error, request


def generate(url: str, model: str, tokens: int, prompt: str) -> str:
    asked = {"model": model, "prompt": prompt, "format": "json", "stream": False, "think": False}
    body = json.dumps(asked | {"options": {"num_ctx": tokens}}).encode()
    # The user was told where the text goes, so it takes no proxy.
    opener = request.build_opener(request.ProxyHandler({}))
    try:
        with opener.open(request.Request(url, body, {"Content-Type": "application/json"})) as reply:
            return str(json.load(reply)["response"])
    except error.HTTPError as refusal:
        advice = f" If the model is missing, run `ollama pull {model}`." if refusal.code == 404 else ""
        sys.exit(f"Ollama refused: {refusal.read(300).decode(errors='replace').strip()}{advice}")
    except OSError as failure:
        sys.exit(
            f"Ollama cannot be reached ({getattr(failure, 'reason', failure)}). Start it: `ollama serve`."
        )
    except (ValueError, KeyError, TypeError):
        sys.exit("What answers at OLLAMA_HOST is not Ollama.")


if __name__ == "__main__":
    url, model, tokens = sys.argv[1:]
    answer = generate(url, model, int(tokens), sys.stdin.buffer.read().decode())
    sys.stdout.buffer.write(answer.encode(errors="replace"))
