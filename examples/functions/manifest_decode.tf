output "decoded" {
  value = provider::kubernetes::manifest_decode(<<-YAML
    apiVersion: v1
    kind: Namespace
    metadata: {name: shop}
  YAML
  )
}
