chart: reloader
source: https://github.com/stakater/Reloader
decisions:
  reload: pkg/common:ShouldReload
