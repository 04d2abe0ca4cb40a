# Adapts what a cloud put into its cluster. A destroy leaves each object as it was.

terraform {
  required_providers {
    kubernetes = { source = "terraform.local/bowline/kubernetes" }
  }
}

variable "system_namespace" {
  description = "Where the cloud keeps its own workloads."
  default     = "kube-system"
}

variable "default_storage_class" {
  description = "The class that the cloud made the default."
  default     = "gp2"
}

variable "storage_class" {
  description = "The name of the class that becomes the default."
  default     = "gp3"
}

locals {
  is_default = "storageclass.kubernetes.io/is-default-class"
}

# More replicas and more memory for DNS, on any sort of node.
resource "kubernetes_patch" "coredns" {
  api_version = "apps/v1"
  kind        = "Deployment"
  metadata {
    name      = "coredns"
    namespace = var.system_namespace
  }
  patch = {
    spec = {
      replicas = 3
      template = {
        metadata = { annotations = { "eks.amazonaws.com/compute-type" = null } }
        spec     = { containers = [{ name = "coredns", resources = { limits = { memory = "300Mi" } } }] }
      }
    }
  }
  wait {
    rollout = true
  }
}

# The cloud's class steps down, and ours takes its place.
resource "kubernetes_patch" "former_default" {
  api_version = "storage.k8s.io/v1"
  kind        = "StorageClass"
  metadata {
    name = var.default_storage_class
  }
  patch = {
    metadata = { annotations = { (local.is_default) = "false" } }
  }
}

resource "kubernetes_storage_class_v1" "default" {
  metadata {
    name        = var.storage_class
    annotations = { (local.is_default) = "true" }
  }
  storage_provisioner = "ebs.csi.aws.com"
  volume_binding_mode = "WaitForFirstConsumer"
  parameters          = { type = "gp3" }

  depends_on = [kubernetes_patch.former_default]
}

# The network agent hands out whole prefixes, and keeps no spare interface.
resource "kubernetes_patch" "network_agent" {
  api_version = "apps/v1"
  kind        = "DaemonSet"
  metadata {
    name      = "aws-node"
    namespace = var.system_namespace
  }
  patch = {
    spec = { template = { spec = { containers = [{
      name = "aws-node"
      env = [
        { name = "ENABLE_PREFIX_DELEGATION", value = "true" },
        { name = "WARM_PREFIX_TARGET", value = "1" },
        { name = "WARM_ENI_TARGET", "$patch" = "delete" },
      ]
    }] } } }
  }
  wait {
    rollout = true
  }
}
