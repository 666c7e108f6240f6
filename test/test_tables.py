"""No row of a table is dropped in silence, and a table past the limits is refused before it is all read."""

import tracemalloc

import pytest
from tasks import ROBOT

from imitation_ros.errors import InputError
from imitation_ros.runs.batch.lists import read_jobs
from imitation_ros.runs.motion_csv import read_motion

HEADER = ",".join(["time", "teacher_time", *ROBOT.joints]) + "\n"


def row(time):
    return f"{time},,{','.join('0' * len(ROBOT.joints))}\n"


def jobs(tmp_path, text, **common):
    (tmp_path / "list.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_jobs(tmp_path / "list.csv", tmp_path, common)


def test_a_row_that_begins_with_a_hash_is_a_row(tmp_path):
    assert [job.name for job in jobs(tmp_path, "clip\n#2 take.bvh\n#REF!\n")] == ["#2 take", "#REF!"]


@pytest.mark.parametrize(
    ("cell", "shown"), [("#REF!", "'#REF!'"), ("NaN", "'NaN'"), ("inf", "'inf'"), ("", "empty")]
)
def test_a_cell_that_is_no_number_is_named(tmp_path, cell, shown):
    (tmp_path / "motion.csv").write_text(HEADER + row(0) + row(cell) + row(1))
    with pytest.raises(InputError, match=f"line 3: time must be a number, and is {shown}"):
        read_motion(tmp_path / "motion.csv", ROBOT)


def test_a_note_may_span_lines_but_an_open_quote_swallows_no_row(tmp_path):
    assert len(jobs(tmp_path, 'clip,note\na.bvh,"one\ntwo\n"\nb.bvh\n')) == 2
    with pytest.raises(InputError, match="cannot name a folder"):  # it is not joined into `onetwo`
        jobs(tmp_path, 'clip,name\na.bvh,"one\ntwo"\n')
    with pytest.raises(InputError, match="line 2: a quotation mark is never closed"):
        jobs(tmp_path, 'clip,note\na.bvh,"slow\nb.bvh\n')


def test_a_name_in_another_encoding_is_refused(tmp_path):
    with pytest.raises(InputError, match="line 2 is not UTF-8"):
        jobs(tmp_path, "clip\nplié.bvh\n".encode("latin-1"))


def test_a_robot_is_looked_for_beside_the_list_unless_it_ships(tmp_path):
    listed = jobs(tmp_path, "clip,robot\na.bvh,mine.yaml\nb.bvh,testbot\n", trials=30)
    assert [job.options["robot"] for job in listed] == [str(tmp_path / "mine.yaml"), "testbot"]
    assert listed[0].options["trials"] == "30"


@pytest.mark.parametrize(
    ("body", "said"),
    [
        (lambda: "".join(map(row, range(200_000))), "past the limit of 600 s"),
        (lambda: row(0) * 200_000, "must rise"),
        (lambda: "0," * 6_000_000, "longer than the limit"),
    ],
)
def test_a_huge_motion_is_refused_in_less_memory_than_it_takes_on_disk(tmp_path, body, said):
    (path := tmp_path / "motion.csv").write_text(HEADER + body())
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=said):
            read_motion(path, ROBOT)
        assert tracemalloc.get_traced_memory()[1] < path.stat().st_size / 2
    finally:
        tracemalloc.stop()
