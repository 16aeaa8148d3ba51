"""Checks the simulated Cyton against BrainFlow, the library that the OpenBCI GUI reads a board with.

pip install brainflow
cargo build -p tacit-sim --example cyton
python3 tests/brainflow_check.py target/debug/examples/cyton
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import numpy as np
from brainflow.board_shim import BoardIds, BoardShim, BrainFlowInputParams
from brainflow.exit_codes import BrainFlowError
from numpy.typing import NDArray

PATIENCE_S = 30
# The ADS1299's test signal: its 4.5 V reference over 2,400.
TEST_UV = 1875.0


@dataclass
class Session:
    board: BoardShim
    # Takes the name of a file to play.
    player: IO[str]
    folder: Path

    def record(self, samples: int, play: Path | None = None) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The packet counters, and a row of microvolts for each channel."""
        self.board.start_stream()
        if play:
            print(play, file=self.player, flush=True)
        deadline = time.monotonic() + PATIENCE_S
        while self.board.get_board_data_count() < samples:
            assert time.monotonic() < deadline, "too few samples came"
            time.sleep(0.05)
        self.board.stop_stream()
        rows = self.board.get_board_data()[:, :samples]
        return rows[0], rows[BoardShim.get_exg_channels(self.board.get_board_id())]


@contextmanager
def session(program: str, *options: str) -> Iterator[Session]:
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(
            [program, f"{folder}/cyton", *options], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        ) as simulator,
    ):
        assert simulator.stdin and simulator.stdout
        parameters = BrainFlowInputParams()
        parameters.serial_port = simulator.stdout.readline().strip()
        board = BoardShim(BoardIds.CYTON_DAISY_BOARD if "--daisy" in options else BoardIds.CYTON_BOARD, parameters)
        board.prepare_session()
        try:
            yield Session(board, simulator.stdin, Path(folder))
        finally:
            board.release_session()


def a_file_arrives_sample_for_sample_at_each_gain(program: str) -> None:
    sent = np.random.default_rng(1).uniform(-1000, 1000, (8, 250)).round(2)
    with session(program) as cyton:
        file = cyton.folder / "noise.txt"
        np.savetxt(file, np.vstack([np.arange(250), sent]).T, "%.2f", ", ", header="Sample Rate = 250", comments="%")
        for channel in range(1, 8):
            reply = cyton.board.config_board(f"x{channel}0{channel - 1}0100X")
            assert reply == f"Success: Channel set for {channel}$$$", reply
        counters, microvolts = cyton.record(750, play=file)
    assert np.array_equal(counters, np.arange(750) % 256)
    # The electrodes add an offset. At a gain of 1 a count is 0.54 microvolts.
    errors = (np.ptp(microvolts[:, start : start + 250] - sent, axis=1).max() for start in range(500))
    assert min(errors) < 1.1


def the_test_signal_and_a_channel_that_is_off_read_as_documented(program: str) -> None:
    with session(program) as cyton:
        cyton.board.config_board("-")
        cyton.board.config_board("x3161000X")
        _, microvolts = cyton.record(256)
    assert np.allclose(microvolts[0], np.repeat([TEST_UV, -TEST_UV], 128), atol=0.05)
    assert not microvolts[2].any()


def the_lead_off_tone_gives_the_impedance_by_the_guis_formula(program: str) -> None:
    with session(program) as cyton:
        cyton.board.config_board("z410Z")
        _, microvolts = cyton.record(256)
    assert abs(np.sqrt(2) * microvolts[3].std() * 1e-6 / 6e-9 - 2200 - 10_000) < 200


def a_daisy_has_the_upper_eight_channels(program: str) -> None:
    with session(program, "--daisy") as cyton:
        cyton.board.config_board("xW161000X")
        _, microvolts = cyton.record(125)
    assert [channel for channel, row in enumerate(microvolts, 1) if not row.any()] == [10]


def a_board_that_is_off_is_not_ready(program: str) -> None:
    try:
        with session(program, "--off"):
            raise AssertionError("BrainFlow connected")
    except BrainFlowError as error:
        assert "BOARD_NOT_READY_ERROR" in str(error), error


CHECKS: list[Callable[[str], None]] = [
    a_file_arrives_sample_for_sample_at_each_gain,
    the_test_signal_and_a_channel_that_is_off_read_as_documented,
    the_lead_off_tone_gives_the_impedance_by_the_guis_formula,
    a_daisy_has_the_upper_eight_channels,
    a_board_that_is_off_is_not_ready,
]

if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    BoardShim.disable_board_logger()
    for check in CHECKS:
        check(sys.argv[1])
        print("ok", check.__name__.replace("_", " "))
