terraform {
  required_providers {
    kubernetes = { source = "terraform.local/bowline/kubernetes" }
  }
}

provider "kubernetes" {
  config_path = "~/.kube/config"
}
