resource "kubernetes_priority_class_v1" "critical" {
  metadata {
    name = "shop-critical"
  }
  value       = 10000
  description = "For the checkout only."
}
