from support.operator import workbench


async def test_the_form_says_when_an_example_fails_because_quoted_text_is_hidden(site):
    async with workbench() as operator:
        await operator.type_ahead("C", "e", "ctrl+t", *"wip", "tab", *'echo "a wip"')
        tried = " ".join(operator.reads("#detail").split())
        assert "does not fire on" in tried
        assert "hidden from regexes. Add raw = true" in tried.replace("`", "")
