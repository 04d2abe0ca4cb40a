terraform {
  required_providers {
    kubernetes = {
      source = "terraform.local/bowline/kubernetes"
    }
  }
}
