using Workerd = import "/workerd/workerd.capnp";

const config :Workerd.Config = (services = [(name = "app", worker = (
  compatibilityDate = "2026-12-01",
  modules = [
    (name = "workerd.js", esModule = embed "workerd/workerd.js"),
    (name = "veilsig/wasm/bls12-381.wasm", wasm = embed "workerd/kernel.wasm"),
  ],
))]);
