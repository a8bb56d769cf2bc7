// Generated from pie_host/protocol/cdp.py by scripts/generate.
declare namespace Wire {
  interface CdpSetting {
    enabled: boolean;
  }
  interface GetCdpSetting {
  }
  interface SetCdpSetting {
    enabled: boolean;
  }
  interface HostRequests {
    GetCdpSetting: { params: GetCdpSetting; result: CdpSetting };
    SetCdpSetting: { params: SetCdpSetting; result: null };
  }
}
