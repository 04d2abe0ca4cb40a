#!/bin/sh
# Starts the provider on Node. It names no path of the machine that built it, so lock files agree between machines.
here="${0%/*}"
for node in "$BOWLINE_NODE" "$here/node" "$HOME/.terraform.d/bowline/node" \
  "${XDG_DATA_HOME:-$HOME/.local/share}/terraform/bowline/node" \
  "$HOME/Library/Application Support/io.terraform/bowline/node" node; do
  [ -x "$node" ] && break
done
command -v "$node" >/dev/null || {
  # Terraform shows a failed plugin's standard output, and hides its standard error.
  echo "Bowline needs Node 20 or later: put it on PATH, set BOWLINE_NODE, or use Bowline's whole package."
  exit 1
}
# Node would act on these before the provider's first line, at a cost on every launch. start.cjs puts them back.
export BOWLINE_NODE_EXTRA_CA_CERTS="$NODE_EXTRA_CA_CERTS" BOWLINE_NODE_OPTIONS="$NODE_OPTIONS"
unset NODE_EXTRA_CA_CERTS NODE_OPTIONS
# The whole package has helm and kustomize here. PATH cannot say so: a registry's port puts a colon in the path.
export BOWLINE_PACKAGE_DIR="$here"
# Its name says which provider to be.
export BOWLINE_LAUNCHER="${0##*/}"

# The system's glibc is preferred, since it gets the system's updates and knows its ways of resolving names.
has_glibc() {
  # With gcompat, musl passes for glibc until Node needs more of it.
  for musl in /lib/ld-musl-*; do [ -e "$musl" ] && return 1; done
  "$node" --version >/dev/null 2>&1
}
if [ "$node" = "$here/node" ] && [ -e "$here/ld.so" ] && ! has_glibc; then
  exec "$here/ld.so" --library-path '$ORIGIN' "$node" --use-openssl-ca "$here/start.cjs" "$@"
fi
exec "$node" --use-openssl-ca "$here/start.cjs" "$@"
