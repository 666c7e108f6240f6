"""Readers and writers of Unitree's topics, on one named interface."""

import os
from functools import cache
from typing import Any
from xml.sax.saxutils import quoteattr

from cyclonedds.core import DDSException, InstanceState, ReadCondition, SampleState, ViewState, WaitSet
from cyclonedds.domain import Domain, DomainParticipant
from cyclonedds.pub import DataWriter
from cyclonedds.qos import Policy, Qos
from cyclonedds.sub import DataReader
from cyclonedds.topic import Topic

from imitation_ros.errors import InputError
from imitation_ros.hardware.unitree import idl
from imitation_ros.hardware.unitree.address import Address

STATES, COMMANDS, BATTERY = "rt/lowstate", "rt/lowcmd", "rt/lf/bmsstate"
REQUESTS, RESPONSES = "rt/api/motion_switcher/request", "rt/api/motion_switcher/response"
_TYPES: dict[str, Any] = {
    STATES: idl.LowState,
    COMMANDS: idl.LowCmd,
    BATTERY: idl.BmsState,
    REQUESTS: idl.Request,
    RESPONSES: idl.Response,
}
# On loopback, Cyclone 0.10 discovers by unicast and 11 by multicast. With this, both are found.
_UNICAST_TOO = '<ParticipantIndex>auto</ParticipantIndex><Peers><Peer address="127.0.0.1"/></Peers>'


class _LastingDomain(Domain):
    """It is never deleted, because Cyclone can hang in doing that, and the process would then never end."""

    def __del__(self) -> None:
        pass


@cache
def _domain(address: Address) -> Domain:
    """A process can configure a domain only once."""
    interface = f"<Interfaces><NetworkInterface name={quoteattr(address.interface)}/></Interfaces>"
    settings = (
        f"<General>{interface}</General><Discovery>{_UNICAST_TOO * address.loopback}</Discovery>"
        f"<Tracing><Verbosity>none</Verbosity><OutputFile>{os.devnull}</OutputFile></Tracing>"
    )
    return _LastingDomain(address.domain, f"<CycloneDDS><Domain>{settings}</Domain></CycloneDDS>")


class Network:
    """One DDS participant. Its readers do not hear its own writers.

    A best-effort reader and a reliable writer match whatever the other side has chosen.
    """

    def __init__(self, address: Address) -> None:
        """Raises InputError."""
        self.address = address
        try:
            _domain(address)
            self._participant = DomainParticipant(address.domain)
        except DDSException as error:
            raise InputError(
                f"DDS cannot use {address.interface}; check that it is up, and has an IPv4 address"
            ) from error
        self._topic: Any = cache(lambda name: Topic(self._participant, name, _TYPES[name]))

    def reader(self, topic: str, depth: int = 1) -> DataReader:
        """It keeps the newest `depth` messages."""
        qos = Qos(
            Policy.Reliability.BestEffort, Policy.History.KeepLast(depth), Policy.IgnoreLocal.Participant
        )
        return DataReader(self._participant, self._topic(topic), qos)

    def writer(self, topic: str, label: bytes = b"") -> DataWriter:
        """It never blocks. A reader can look its `label` up with `label_of`."""
        qos = Qos(Policy.Reliability.Reliable(0), Policy.History.KeepLast(1), Policy.Userdata(label))
        return DataWriter(self._participant, self._topic(topic), qos)

    def waitset(self, reader: DataReader) -> WaitSet:
        """Its `wait` returns once `reader` has a message."""
        waitset = WaitSet(self._participant)
        waitset.attach(ReadCondition(reader, SampleState.Any | ViewState.Any | InstanceState.Any))
        return waitset

    def close(self) -> None:
        """Delete every reader and writer."""
        self._participant.__del__()  # the package has no other way


def send(writer: DataWriter, payload: bytes) -> None:
    """Write a state or a command that `frames` has encoded."""
    message = object.__new__(writer.data_type)
    message.payload = payload
    writer.write(message)


def take(reader: DataReader, most: int = 1) -> list[Any]:
    """The messages that have come, without the notices of writers that have left."""
    return [message for message in reader.take(most) if message.sample_info.valid_data]


def label_of(reader: DataReader, writer: int) -> bytes:
    """The label of the writer with this publication handle. Empty if it has none, or has left."""
    found = reader.get_matched_publication_data(writer)
    policy = found.qos[Policy.Userdata] if found else None
    return policy.data if policy else b""
