resource "kubernetes_job_v1" "report" {
  metadata {
    name      = "report"
    namespace = "shop"
  }
  spec {
    backoff_limit = 2
    template {
      metadata {}
      spec {
        container {
          name    = "report"
          image   = "example.com/report:1"
          command = ["report", "--daily"]
        }
      }
    }
  }
}
