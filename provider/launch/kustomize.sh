#!/bin/sh
# conda-forge's kustomize uses no library, yet asks for glibc's loader, which Alpine lacks.
exec "${0%/*}/ld.so" "$0.bin" "$@"
