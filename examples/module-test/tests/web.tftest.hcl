# The provider finds the cluster through KUBE_CONFIG_PATH.

run "rolls_out_and_gets_an_address" {
  assert {
    condition     = can(cidrhost("${output.address}/32", 0))
    error_message = "The load balancer has no address."
  }
}

run "scales_and_keeps_its_address" {
  variables {
    replicas = 3
  }
  assert {
    condition     = kubernetes_deployment_v1.web.spec[0].replicas == "3"
    error_message = "The Deployment was not scaled."
  }
  assert {
    condition     = output.address == run.rolls_out_and_gets_an_address.address
    error_message = "Scaling changed the address."
  }
}
