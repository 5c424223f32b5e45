import sys

from support.hook import armed_class, write_catalog
from support.operator import workbench


async def test_it_says_when_no_script_was_found(site):
    write_catalog(site.catalog_path, armed_class(1, check=[sys.executable, "-c", "import guard"]))
    async with workbench() as operator:
        await operator.press("X")
        assert "No script was found to pin" in operator.reads("#detail")
