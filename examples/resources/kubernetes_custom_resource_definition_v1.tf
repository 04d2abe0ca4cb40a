resource "kubernetes_custom_resource_definition_v1" "queues" {
  metadata {
    name = "queues.shop.example.com"
  }
  spec {
    group = "shop.example.com"
    scope = "Namespaced"
    names {
      kind   = "Queue"
      plural = "queues"
    }
    version {
      name    = "v1"
      served  = true
      storage = true
      schema {
        open_api_v3_schema = jsonencode({
          type       = "object"
          properties = { spec = { type = "object", properties = { depth = { type = "integer" } } } }
        })
      }
      subresources {
        status {}
      }
    }
  }
}
