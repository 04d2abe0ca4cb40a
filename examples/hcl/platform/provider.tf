terraform {
  required_providers {
    kubernetes = { source = "terraform.local/bowline/kubernetes" }
  }
}

provider "kubernetes" {
  dynamic "cluster" {
    for_each = var.clusters
    content {
      name        = cluster.key
      config_path = cluster.value
    }
  }
}
