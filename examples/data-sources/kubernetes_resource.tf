data "kubernetes_resource" "orders" {
  api_version = "example.com/v1"
  kind        = "Queue"
  metadata {
    name      = "orders"
    namespace = "shop"
  }
}

output "queue_size" {
  value = data.kubernetes_resource.orders.object.spec.size
}
