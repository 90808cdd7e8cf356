"""Links from a course's pages to set-ups of the lab."""

from bs4 import BeautifulSoup

from riskmin_course.source import BOOK, read_course
from riskmin_course.source.check import dead_links

FAULTS = """(fragment) => {
    const { state, faults } = riskminAddress.read(fragment);
    const { family } = riskminAddress.VIEWS[state.view];
    const losses = [state.loss, state.vs].filter(Boolean);
    const errors = losses.flatMap((text) => riskminLosses.read(text, family).error ?? []);
    return [...faults, ...errors];
}"""
SETUP = "v=1&loss=1+abs(r)^1.5&vs=huber:2&ask=Why_100%25_%26_η?"


def test_every_link_of_the_book_opens_without_a_fault(lab):
    targets = {span.target for page in read_course(BOOK).pages for _, span in page.spans}
    setups = [target.partition("#")[2] for target in targets if "lab.md#v=" in target]
    assert setups
    assert {setup: faults for setup in setups if (faults := lab(FAULTS, setup))} == {}
    assert len(lab(FAULTS, "v=1&loss=hubert&colour=red")) == 2


def small_course(folder):
    files = {
        "_config.yml": "title: Small\nsphinx:\n  extra_extensions: [riskmin_course.site]\n",
        "_toc.yml": "format: jb-book\nroot: start\nchapters:\n- file: tools/play\n",
        "start.md": f"# Start\n\n[Try *this*](tools/play.md#{SETUP}).\n",
        "tools/play.md": '# Play\n\n<div id="lab">\n\nNo scripts.\n\n</div>\n',
    }
    (folder / "tools").mkdir()
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def test_only_the_lab_takes_a_setup_for_an_anchor(tmp_path):
    assert list(dead_links(read_course(small_course(tmp_path)))) == []
    (tmp_path / "tools/play.md").write_text("# Play\n")
    assert len(list(dead_links(read_course(tmp_path)))) == 1


def test_a_setup_survives_the_build_and_only_the_lab_gets_its_scripts(tmp_path, build, lab):
    done = build(small_course(tmp_path))
    assert done.returncode == 0, done.stdout
    start, play = (
        BeautifulSoup((tmp_path / "_build/html" / name).read_bytes(), "html.parser")
        for name in ("start.html", "tools/play.html")
    )
    page, _, fragment = start.select_one("article a:has(em)")["href"].partition("#")
    state = lab("riskminAddress.read", fragment)["state"]
    assert page == "tools/play.html"
    assert [state[key] for key in ("loss", "vs", "ask")] == [
        "1+abs(r)^1.5",
        "huber:2",
        "Why 100% & η?",
    ]
    ours = '[src*="/lab-"], [href*="/lab.css"]'
    assert play.select(ours)
    assert not start.select(ours)
