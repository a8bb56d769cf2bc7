"""The setting that allows input through Chrome's debugger."""

from pie_host.protocol.base import HostRequest, Wire


class CdpSetting(Wire):
    enabled: bool = False


class GetCdpSetting(HostRequest[CdpSetting]):
    pass


class SetCdpSetting(HostRequest[None]):
    enabled: bool
