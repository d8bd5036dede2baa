import json
import shutil
import sqlite3

import pedpy
import pytest

LINE = "LINESTRING (5 0, 5 2)"
AREA = "POLYGON ((4 0, 6 0, 6 2, 4 2, 4 0))"
HEADER = "# framerate: 10 fps\n# id frame x/m y/m\n"


def procession():
    """Eleven people at 1.25 m/s, one every 0.8 s and so 1 m apart, from x = 0.01 to 10."""
    return [
        (person, 100 + 8 * person + step, 0.01 + 0.125 * step, 1.0)
        for person in range(11)
        for step in range(81)
    ]


def as_text(rows, pattern="{} {} {} {}\n"):
    return "".join(pattern.format(*row) for row in rows)


@pytest.fixture
def measure(vrimmel, tmp_path):
    def run(content, *arguments, status=0):
        data = content.encode() if isinstance(content, str) else content
        (tmp_path / "tracks.txt").write_bytes(data)
        shapes = [] if {"--line", "--area"} & set(arguments) else ["--line", LINE, "--area", AREA]
        done = vrimmel("measure", "tracks.txt", "--json", *shapes, *arguments, status=status)
        return done.stderr if status else json.loads(done.stdout)

    return run


def test_a_procession_gives_what_its_formula_does(measure):
    found = measure(HEADER + as_text(procession()))
    assert found["people"] == found["crossings"] == found["left_to_right"] == 11
    assert found["flow_per_s"] == pytest.approx(1.25)
    assert found["first_crossing_s"] == pytest.approx(4.99 / 1.25)
    assert found["window_s"] == pytest.approx([4.99 / 1.25 + 1.6, 4.99 / 1.25 + 6.4])
    assert found["density_per_m2"] == pytest.approx(0.5)
    assert found["speed_m_s"] == pytest.approx(1.25)
    assert found["mean_travel_time_s"] == pytest.approx(8)


def test_every_crossing_of_the_line_itself_counts(measure):
    to_and_fro = [(1, frame, x, 1) for frame, x in enumerate([6, 4, 6, 4])]
    past_the_end = [(2, frame, x, 3) for frame, x in enumerate([4, 6])]
    stops_on_it = [(3, frame, x, 1) for frame, x in enumerate([3, 4, 5, 5, 6])]
    found = measure(HEADER + as_text(to_and_fro + past_the_end + stops_on_it))
    assert (found["crossings"], found["left_to_right"]) == (4, 2)
    assert (found["first_crossing_s"], found["last_crossing_s"]) == pytest.approx((0.05, 0.25))
    assert found["right_to_left_flow_per_s"] == pytest.approx(1 / 0.2)


@pytest.mark.parametrize(
    ("xs", "expected"),
    [
        ([4, 4.9, 5.1, 4.9, 5.1, 4.8, 5.2, 6], (1, 1)),
        ([4, 5, 4.9, 5, 5.1, 5, 6], (1, 1)),
        ([4, 5.1, 4.9, 5.1, 4.9], (1, 1)),
        ([4, 5.1, 4], (0, 0)),
        ([4, 5, 4], (0, 0)),
        ([4, 5.1, 4.9, 6, 4.9, 5.1, 4], (2, 1)),
    ],
)
def test_swaying_on_the_line_counts_once(measure, xs, expected):
    found = measure(HEADER + as_text([(1, frame, x, 1) for frame, x in enumerate(xs)]))
    assert (found["crossings"], found["left_to_right"]) == expected


def test_frames_with_nobody_in_them_count_toward_density(measure):
    found = measure(HEADER + "1 0 5 1\n2 9 5 1\n", "--area", AREA)
    assert found["density_per_m2"] == pytest.approx(2 / 10 / 4)
    assert found["speed_m_s"] is None
    assert found["flow_per_s"] is None


CENTIMETRES = [(person, frame, round(100 * x, 1), 100 * y) for person, frame, x, y in procession()]
FORMS = {
    "reversed": (HEADER + as_text(reversed(procession())), []),
    "no header": (as_text(CENTIMETRES), ["--unit", "cm", "--fps", "10"]),
    "unit in prose": ("#Framerate:10\n\n#X,Y: coordinates (in cm)\n" + as_text(CENTIMETRES), []),
    "another's unit": (HEADER + "# height in cm, in main hall\n" + as_text(procession()), []),
    "frame first": (
        "# fps = 10\n# frame id x/m y/m\n" + as_text(procession(), "{1} {0} {2} {3}\n"),
        [],
    ),
    "csv": ("ID,Frame,X (m),Y (m)\r\n" + as_text(procession(), "{},{},{},{}\r\n"), ["--fps=10"]),
    "decimal commas": (HEADER + as_text(procession(), "{};{};{};{}\n").replace(".", ","), []),
    "quoted decimal commas": (
        HEADER + as_text(procession(), '{},{},"{}","{}"\n').replace(".", ","),
        [],
    ),
    "quoted lines": (HEADER + as_text(procession(), '"{},{},{},{}"\n'), []),
    "names with blanks": (
        "Frame no,Person ID,Y (m),X (m)\n" + as_text(procession(), "{1},{0},{3},{2}\n"),
        ["--fps=10"],
    ),
    "utf-16": ((HEADER + as_text(procession())).encode("utf-16"), []),
    "long": (HEADER + as_text(procession(), "{} {} {} {} # " + "x" * 200 + "\r\n"), []),
}


@pytest.mark.parametrize(("content", "arguments"), FORMS.values(), ids=FORMS)
def test_other_forms_of_a_file_give_the_same(measure, content, arguments):
    clean = measure(HEADER + as_text(procession()))
    found = measure(content, *arguments)
    for key in ("flow_per_s", "density_per_m2", "speed_m_s", "first_crossing_s"):
        assert found[key] == pytest.approx(clean[key])


@pytest.mark.parametrize(
    ("content", "arguments", "message"),
    [
        ("1 0 0 0\n", ["--unit=m"], "Give it with --fps"),
        ("1 0 0 0\n", ["--fps=10"], "Give --unit"),
        (HEADER + "1 0 0 0\n", ["--fps=25"], "states 10 frames per second, not 25"),
        (HEADER + "1 0 0 0\n", ["--unit=cm"], "in metres, not centimetres"),
        ("# id frame x/ft y/ft\n1 0 0 0\n", [], 'tracks.txt:1: the unit "ft"'),
        (HEADER + "1 0 0 0\n1 1 nan 0\n", [], 'tracks.txt:4: x is "nan"'),
        (HEADER + "1;0;;0;0\n", [], "tracks.txt:3: x is"),
        (HEADER + "1 0 0 0 0\n1 1 0 0", [], 'tracks.txt:4: "1 1 0 0" has too few columns'),
        (HEADER + "1;0;1 200,5;0\n", [], 'tracks.txt:3: x is "1 200,5"'),
        ("id,frame,x/m,y/m\n1,0,1,5,2,5\n", ["--fps=10"], "6 values under 4 headings"),
        (HEADER + "1 0.5 0 0\n", [], "frame is 0.5"),
        (HEADER + "1 0 0 0\n1 0 1 1\n", [], "person 1 is in frame 0 twice"),
        (HEADER, [], "holds no rows"),
        ("# vrimmel 9.0 trajectory, format 2\n", [], "format 2 is newer"),
        (b"\x89PNG\r\n\x1a\n\0\0\0", [], "no text file"),
        (b"SQLite format 3\0 and no more", [], "cannot be read as a trajectory"),
        (HEADER + "1 0 0 0\n", ["--window=5,9"], "the trajectory ends at 0 s"),
        (HEADER + "1 0 0 0\n", ["--window=9,5"], "no span of time"),
        (HEADER + "1 0 0 0\n", ["--line", AREA], "Write it as LINESTRING"),
        (HEADER + "1 0 0 0\n", ["--line", "LINESTRING (1 1, 1 1)"], "no length"),
        (HEADER + "1 0 0 0\n", ["--area", LINE], "has no area"),
    ],
)
def test_bad_input_is_named(measure, content, arguments, message):
    assert message in measure(content, *arguments, status=2)


def test_a_run_measures_alike_from_both_formats_and_as_in_pedpy(vrimmel, doorway, tmp_path):
    ends = [(6.1, 0), (6.1, 10)]
    corners = [(4, 3), (6, 3), (6, 6), (4, 6), (4, 3)]
    line, area = pedpy.MeasurementLine(ends), pedpy.MeasurementArea(corners)
    (tmp_path / "area.wkt").write_text(area.polygon.wkt)
    found = []
    for name in ("run.txt", "run.sqlite"):
        # PedPy counts only first crossings, so nobody must come the other way and push people back.
        vrimmel("run", doorway, "-o", name, "--set=group.arriving.goal=[8, 1]")
        shapes = ["--line", line.line.wkt, "--area", "area.wkt", "--window", "5,15"]
        found.append(json.loads(vrimmel("measure", name, *shapes, "--json").stdout))
    tracks = pedpy.load_trajectory(trajectory_file=tmp_path / "run.txt")
    _, crossings = pedpy.compute_n_t(traj_data=tracks, measurement_line=line)
    density = pedpy.compute_classic_density(traj_data=tracks, measurement_area=area)
    for measures in found:
        assert measures["crossings"] == len(crossings) > 20
        assert measures["last_crossing_s"] == pytest.approx(crossings.frame.max() / 10, abs=0.1)
        expected = density[density.frame.between(50, 150)].density.mean()
        assert measures["density_per_m2"] == pytest.approx(expected, rel=2e-3)
    assert found[0]["speed_m_s"] == pytest.approx(found[1]["speed_m_s"], rel=2e-3)


def test_all_three_versions_of_jupedsims_database_are_read(vrimmel, reference_data, tmp_path):
    copy = shutil.copy(
        reference_data / "formats/jupedsim_v2_trajectories.sqlite", tmp_path / "j.db"
    )
    copy.chmod(0o600)
    tracks = pedpy.load_trajectory_from_jupedsim_sqlite(trajectory_file=copy).data
    changes = {
        2: "",
        3: "ALTER TABLE trajectory_data DROP ori_x; ALTER TABLE trajectory_data DROP ori_y;",
        1: "DROP TABLE frame_data;",
        4: "",
    }
    for version, change in changes.items():
        database = sqlite3.connect(copy)
        database.executescript(f"{change} UPDATE metadata SET value={version} WHERE key='version'")
        database.close()
        if version == 4:
            assert "version 4 is newer" in vrimmel("measure", copy, status=2).stderr
        else:
            found = json.loads(vrimmel("measure", copy, "--json").stdout)
            assert found["people"] == tracks.id.nunique()


def test_the_recordings_give_their_reference_figures(vrimmel, reference_data):
    references = sorted(reference_data.glob("experiments/*/reference.json"))
    assert len(references) >= 10
    for file in references:
        known = json.loads(file.read_text())
        command = ["measure", file.parent / known["trajectory"], "--json"]
        command += [f"--{key}={known[key]}" for key in ("line", "area", "unit", "fps")]
        found = json.loads(vrimmel(*command, "--window={},{}".format(*known["window_s"])).stdout)
        assert found["crossings"] == known["crossings"], file
        assert found["flow_per_s"] == pytest.approx(known["flow_per_s"], rel=0.01), file
        assert found["density_per_m2"] == pytest.approx(known["density_classic"], rel=0.02), file
        assert found["speed_m_s"] == pytest.approx(known["speed_m_s"], rel=0.02), file
