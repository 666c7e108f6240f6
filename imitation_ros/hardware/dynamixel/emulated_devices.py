"""The devices' end of Protocol 2.0: the servos' and the board's control tables, and how they answer."""

import struct
from collections.abc import Iterator

import numpy as np
from dynamixel_sdk import (
    BROADCAST_ID,
    INST_BULK_READ,
    INST_PING,
    INST_READ,
    INST_STATUS,
    INST_SYNC_READ,
    INST_SYNC_WRITE,
    INST_WRITE,
    PacketHandler,
)

from imitation_ros.hardware.dynamixel import control_table as table
from imitation_ros.hardware.dynamixel.control_table import Tables, span
from imitation_ros.robot.dynamixel import BAUDS, Dynamixels

_HEADER, _STUFFED = b"\xff\xff\xfd\x00", b"\xff\xff\xfd\xfd"
_NO_INSTRUCTION, _OUT_OF_RANGE, _NO_ACCESS = 2, 4, 7
_LONGEST = 1024  # bytes of a packet
_BOARD_BYTES, _FIRMWARE, _ROOM_CELSIUS = 512, 45, 35
_RAM, _READ_ONLY, _GOAL = span("torque")[0], span("tick")[0], span("goal")[0]
_crc = PacketHandler(2.0).updateCRC


def packet(device: int, instruction: int, parameters: bytes) -> bytes:
    """An instruction, or a status."""
    body = (bytes([instruction]) + parameters).replace(_STUFFED[:3], _STUFFED)
    start = _HEADER + struct.pack("<BH", device, len(body) + 2) + body
    return start + struct.pack("<H", _crc(0, start, len(start)))


class EmulatedDevices:
    """They know ping, read, write, sync read, sync write and bulk read.

    Attributes:
        tables: The servos', in the order of the joints.
        board: The board's.
        silent: (joints,) the servos that neither hear nor answer.
        baud: The rate at which the host speaks.
        heard: The number of instructions so far.
        goals_written: The number of those that set a goal.
    """

    def __init__(self, bus: Dynamixels) -> None:
        self._bus, self._places = bus, {device: k for k, device in enumerate(bus.ids.tolist())}
        self.tables, self.board = Tables(len(bus.ids)), bytearray(_BOARD_BYTES)
        self.silent, self.baud = np.zeros(len(bus.ids), bool), bus.baud
        self.heard = self.goals_written = 0
        self._received = b""
        struct.pack_into("<H", self.board, 0, bus.board.model)
        stored = {
            "model": bus.models,
            "firmware": _FIRMWARE,
            "id": bus.ids,
            "baud": BAUDS.index(bus.baud),
            "return_delay": 1,
            "operating_mode": table.POSITION_MODE,
            "highest": table.COUNTS - 1,
        }
        for register, values in stored.items():
            self.tables[register] = values
        self.cut_power()

    @property
    def powered(self) -> bool:
        """Whether the servos have power."""
        return self._bus.board.power_address is None or bool(self.board[self._bus.board.power_address])

    def cut_power(self) -> None:
        """The servos go limp, and forget all but their EEPROM."""
        self.tables.bytes[:, _RAM:] = 0
        self.tables["gains"], self.tables["celsius"] = (0, 0, 800), _ROOM_CELSIUS
        if self._bus.board.power_address is not None:
            self.board[self._bus.board.power_address] = 0

    def answer(self, incoming: bytes) -> bytes:
        """Obey every whole and sound instruction that has come."""
        return b"".join(
            status for instruction in self._split(incoming) for status in self._obey(*instruction)
        )

    def _split(self, incoming: bytes) -> Iterator[tuple[int, int, bytes]]:
        self._received += incoming
        while (start := self._received.find(_HEADER)) >= 0 and len(rest := self._received[start:]) >= 7:
            end = 7 + int.from_bytes(rest[5:7], "little")
            # A spoilt length is told by the next packet's header, where a real servo goes by the pause.
            if len(rest) < end <= _LONGEST and _HEADER not in rest[1:]:
                return
            sound = 10 <= end <= len(rest) and _crc(0, rest, end - 2) == int.from_bytes(
                rest[end - 2 : end], "little"
            )
            self._received = rest[end if sound else 1 :]
            if sound:
                self.heard += 1
                yield rest[4], rest[7], rest[8 : end - 2].replace(_STUFFED, _STUFFED[:3])

    def _memory(self, device: int) -> memoryview | None:
        """The table of a device that can hear us."""
        if device == self._bus.board.id:
            return memoryview(self.board) if self.baud == self._bus.baud else None
        servo = self._places.get(device)
        if (
            servo is None
            or self.silent[servo]
            or not self.powered
            or BAUDS[self.tables["baud"][servo]] != self.baud
        ):
            return None
        return self.tables.bytes[servo].data

    def _status(self, device: int, error: int, data: bytes = b"") -> bytes:
        alert = device in self._places and self.tables["error"][self._places[device]]
        return packet(device, INST_STATUS, bytes([error | table.ALERT * bool(alert)]) + data)

    def _obey(self, device: int, instruction: int, data: bytes) -> Iterator[bytes]:
        address, size = struct.unpack("<HH", data[:4].ljust(4, b"\0"))
        if device == BROADCAST_ID and instruction == INST_BULK_READ:
            yield from self._read(list(struct.iter_unpack("<BHH", data[: len(data) // 5 * 5])))
        elif device == BROADCAST_ID and instruction == INST_SYNC_READ:
            yield from self._read([(each, address, size) for each in data[4:]])
        elif device == BROADCAST_ID and instruction == INST_SYNC_WRITE:
            for at in range(4, len(data), 1 + size):
                self._write(data[at], address, data[at + 1 : at + 1 + size])
        elif (memory := self._memory(device)) is None:
            return
        elif instruction == INST_READ:
            yield from self._read([(device, address, size)])
        elif instruction == INST_WRITE:
            yield self._status(device, self._write(device, address, data[2:]))
        elif instruction == INST_PING:
            yield self._status(device, 0, bytes([*memory[:2], memory[span("firmware")[0]]]))
        else:
            yield self._status(device, _NO_INSTRUCTION)

    def _read(self, requests: list[tuple[int, int, int]]) -> Iterator[bytes]:
        for device, address, size in requests:
            if (memory := self._memory(device)) is None:
                return  # the others wait for it in vain
            inside = address + size <= len(memory)
            yield self._status(
                device, _NO_ACCESS * (not inside), bytes(memory[address : address + size]) * inside
            )

    def _write(self, device: int, address: int, data: bytes) -> int:
        memory, end, tables = self._memory(device), address + len(data), self.tables
        if memory is None or end > len(memory):
            return _NO_ACCESS
        if (servo := self._places.get(device)) is not None:
            if end > _READ_ONLY or (address < _RAM and tables["torque"][servo]):
                return _NO_ACCESS
            if address <= _GOAL < end:
                goal = int.from_bytes(data[_GOAL - address :], "little", signed=True)
                self.goals_written += 1
                if tables["watchdog"][servo] == table.TRIPPED or not (
                    tables["lowest"][servo] <= goal <= tables["highest"][servo]
                ):
                    return _OUT_OF_RANGE
        memory[address:end] = data
        if not self.powered:
            self.cut_power()
        return 0
