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
  manifest = each.value
}
