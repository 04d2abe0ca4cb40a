ephemeral "kubernetes_secret_v1" "database" {
  metadata {
    name      = "database"
    namespace = "operators"
  }
}

resource "kubernetes_secret_v1" "copy" {
  metadata {
    name      = "database"
    namespace = "shop"
  }
  data_wo          = { password = ephemeral.kubernetes_secret_v1.database.data["password"] }
  data_wo_revision = 1
}
