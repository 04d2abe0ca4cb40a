locals {
  bundle = provider::kubernetes::manifest_decode_multi(<<-YAML
    {apiVersion: v1, kind: Namespace, metadata: {name: blue}}
    ---
    {apiVersion: v1, kind: Namespace, metadata: {name: green}}
  YAML
  )
}

resource "kubernetes_manifest" "bundle" {
  for_each = { for object in local.bundle : "${object.kind}/${object.metadata.name}" => object }
  # A Secret has to be marked sensitive, and the other objects stay readable in a plan.
  manifest = [each.value, sensitive(each.value)][each.value.kind == "Secret" ? 1 : 0]
}
