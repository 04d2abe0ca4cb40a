#!/bin/sh
# Starts the provider on Node. It names no path of the machine that built it, so lock files agree between machines.
for node in "$BOWLINE_NODE" "$HOME/.terraform.d/bowline/node" \
  "${XDG_DATA_HOME:-$HOME/.local/share}/terraform/bowline/node" \
  "$HOME/Library/Application Support/io.terraform/bowline/node" node; do
  [ -x "$node" ] && break
done
command -v "$node" >/dev/null || {
  # Terraform shows a failed plugin's standard output, and hides its standard error.
  echo "Bowline needs Node 20 or later: put it on PATH, set BOWLINE_NODE, or run \"bowline install\"."
  exit 1
}
# Node would act on these before the provider's first line, at a cost on every launch. start.cjs puts them back.
export BOWLINE_NODE_EXTRA_CA_CERTS="$NODE_EXTRA_CA_CERTS" BOWLINE_NODE_OPTIONS="$NODE_OPTIONS"
unset NODE_EXTRA_CA_CERTS NODE_OPTIONS
exec "$node" --use-openssl-ca "${0%/*}/start.cjs" "$@"
