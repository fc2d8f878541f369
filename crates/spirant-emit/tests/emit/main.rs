//! Tests of the emitter through its public API, with SPIRV-Tools as the oracle.

mod assembly;
#[path = "../../examples/by_hand.rs"]
#[expect(dead_code, reason = "the example's `main` is not called")]
mod by_hand;
mod commit;
#[path = "../../examples/compute_shader.rs"]
#[expect(dead_code, reason = "the example's `main` is not called")]
mod compute_shader;
mod layout;
mod limits;
mod reader;
mod requirements;
mod support;
