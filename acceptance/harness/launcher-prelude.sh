#!/bin/sh
# Goes before the launcher of the tests' package, and sends a command's first launches to first-launches.ts.
case "${0##*/}" in terraform-provider-kubernetes_*)
  # A turn is taken by creating its file, which succeeds only once.
  set -C
  for turn in $BOWLINE_ACC_TURNS; do
    echo $$ 2>/dev/null >"$BOWLINE_ACC_LAUNCHES/$turn" || continue
    echo "1|6|unix|$BOWLINE_ACC_LAUNCHES/plugin|grpc|"
    exec /bin/sleep 120
  done
  set +C
esac
