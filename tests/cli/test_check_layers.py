from check_layers import faults

PAGE = """# Architecture

## Folders

| `python/bindings/` | Bindings |
| `src/high/`, `src/low/` | Two layers |
| `include/vrimmel/` | Headers |
"""


def test_an_include_against_the_order_and_an_unlisted_folder_are_found(tmp_path):
    def write(name, text=""):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)

    write("docs/architecture.md", PAGE)
    write("include/vrimmel/all.hpp")
    write("src/high/a.hpp", '#include "low/b.hpp"\n#include <vector>')
    write("src/low/b.hpp", '#include "vrimmel/all.hpp"')
    write("python/bindings/c.cpp", '#include "vrimmel/all.hpp"')
    assert list(faults(tmp_path)) == []

    write("src/low/deep/d.cpp", '#include "high/a.hpp"')
    write("python/bindings/e.cpp", '#include "low/b.hpp"')
    write("src/new/f.cpp")
    assert list(faults(tmp_path)) == [
        "python/bindings/e.cpp: python/bindings/ may not include low/b.hpp",
        "src/low/deep/d.cpp: src/low/ may not include high/a.hpp",
        "src/new/f.cpp: the architecture page does not list src/new/",
    ]
