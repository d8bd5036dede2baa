"""The trajectories of other programs and data sets."""

import gzip
import json

import numpy as np
import pytest

LINE = "LINESTRING (0 -1, 0 20)"
PEOPLE = range(1, 9)


def x_of(person, time):
    """Each walks east at 1.2 m/s, and crosses x = 0 two seconds after the one before."""
    return 1.2 * (time - 2 * person - 2.25)


def rows(form, times):
    return "".join(
        form.format(t=t, id=person, x=x_of(person, t), y=person, frame=round(25 * t))
        for t in times
        for person in PEOPLE
        if abs(x_of(person, t)) < 5.2
    )


@pytest.fixture
def measure(vrimmel, tmp_path):
    def run(content, *options, status=0):
        (tmp_path / "tracks").write_bytes(content.encode() if isinstance(content, str) else content)
        done = vrimmel("measure", "tracks", "--line", LINE, "--json", *options, status=status)
        return done.stderr if status else json.loads(done.stdout)

    return run


def assert_procession(found):
    assert (found["people"], found["crossings"]) == (8, 8)
    assert found["flow_per_s"] == pytest.approx(0.5, abs=0.002)


EVEN = np.arange(0, 24, 0.4)
TIMED = {
    "headings": "Time (s),Person,X (m),Y (m)\n" + rows("{t:.2f},{id},{x},{y}\n", EVEN),
    "units below": '"t","id","name","x","y"\n"s","","","m","m"\n'
    + rows('{t:.6f},{id},"A, b",{x},{y}\n', EVEN),
    "unit suffixes": "y_m;x_m;track_id;time_s\n"
    + rows("{y};{x};{id};{t:.1f}\n", EVEN).replace(".", ","),
    "rounded 30 Hz": "t id x/m y/m\n" + rows("{t:.3f} {id} {x} {y}\n", np.arange(0, 24, 1 / 30)),
    "irregular": "t id x/m y/m\n"
    + rows("{t} {id} {x} {y}\n", np.cumsum(np.random.default_rng(1).uniform(0.05, 0.5, 90))),
    "crowd:it": gzip.compress(
        ("time,pedID,posX,posY\n" + rows("{t:.2f},{id},{x:.3f},{y}\n", EVEN)).encode()
    ),
    "Vadere": "#IDXCOL=2,DATACOL=6,SEP=' '\n"
    "pedestrianId simTime endTime-PID1 startX-PID1 startY-PID1 endX-PID1 endY-PID1 targetId-PID2\n"
    + "".join(
        f"{p} {t} {t + 0.5625} {x_of(p, t)} {p} {x_of(p, t + 0.5625)} {p} 8\n"
        for p in PEOPLE
        for t in np.arange(2 * p, 2 * p + 5, 0.5625)
    ),
}


@pytest.mark.parametrize("form", TIMED)
def test_a_time_column_stands_for_frames(measure, form):
    assert_procession(measure(TIMED[form]))


def test_those_who_have_left_pathfinders_building_are_gone(measure):
    text = '"t","id","active","x","y","location"\n"s","","","m","m",""\n' + "".join(
        f'{t},{person},{int(t < 4)},{min(t, 4) - 2},{person},"{"Room" * (t < 4)}"\n'
        for t in range(30)
        for person in (0, 1)
    )
    assert measure(text)["mean_travel_time_s"] == 4


@pytest.mark.parametrize(
    ("form", "columns"),
    [
        ("{frame}.0\t{id}.0\t{x}\t{y}\n", "frame,id,x,y"),
        ("{frame} {id} {x} 0 {y} 1 0 0\n", "frame,id,x,z,y"),
    ],
)
@pytest.mark.parametrize("fps", [2.5, 25])
def test_columns_in_another_order_must_be_named(measure, form, columns, fps):
    text = "".join(
        form.format(frame=round(fps * t), id=p, x=x_of(p, t), y=p)
        for t in EVEN
        for p in PEOPLE
        if abs(x_of(p, t)) < 5.2
    )
    hints = ["--fps", fps, "--unit", "m"]
    assert f"--columns {columns}" in measure(text, *hints, status=2)
    assert_procession(measure(text, *hints, "--columns", columns))


def test_centimetres_that_are_taken_for_metres_are_refused(measure):
    text = "".join(f"1 {frame} {5 * frame} 0\n" for frame in range(50))
    assert "Check its unit" in measure(text, "--fps=25", "--unit=m", status=2)


@pytest.mark.parametrize("heading", ["# framerate: 10\nid frame x/m y/m", "id t x/m y/m"])
@pytest.mark.parametrize(("gap", "crossings"), [(1.5, 1), (2.5, 0), (60, 0)])
def test_no_crossing_is_made_up_across_a_long_gap(measure, heading, gap, crossings):
    samples = [(t / 10, -1 + t / 50) for t in range(10)] + [
        (0.9 + gap + t / 10, 1) for t in range(9)
    ]
    per_second = 10 if "frame" in heading else 1
    text = "".join(f"1 {round(t * per_second, 3):g} {x} 0\n" for t, x in samples)
    assert measure(f"{heading}\n{text}")["crossings"] == crossings


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("t id x/m y/m\n0 1 0 0\n0 1 5 5\n", [], "person 1 is in two places at 0 s"),
        ("t id x/m y/m\n0 1 0 0\n0.1 1 0 0\n0.2 1 0 0\n9e8 1 0 0\n", [], "too many frames"),
        ("t,id,x,y\ns,,ft,ft\n0,1,0,0\n", [], 'the unit "ft"'),
        ("1 0 0 0\n", ["--columns", "a,b"], "--columns must name"),
        (
            gzip.compress(b"1 0 0 0\n" * 999, mtime=0)[:-20],
            ["--fps=1", "--unit=m"],
            "damaged or cut off",
        ),
    ],
)
def test_bad_input_is_named(measure, content, options, message):
    assert message in measure(content, *options, status=2)
