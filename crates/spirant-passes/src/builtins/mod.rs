//! Builtins: the functions of OpenCL C, clang's runtime calls, `__spirv_*`, `llvm.spv.*` and parts of the C library.
//!
//! [`Builtins`] resolves the name of each declaration once. A call that maps directly to an instruction stays a call,
//! which instruction selection emits as its [`DirectCall`]. Every other call is expanded to ordinary IR and `Op::Spirv`.
//! Either way its types are checked first, so a wrong declaration is an error and never an invalid module.
//!
//! | layer | modules |
//! |---|---|
//! | names and types | `mangling`, `types`, `signatures` |
//! | one checked instruction | `expander`, `operands`, `instruction` |
//! | branches and loops | `control_flow` |
//! | families of builtins | `atomics`, `barriers`, `groups`, `images` and so on; each resolves names and expands calls |
//! | dispatch | `resolve`, `table` |

mod atomics;
mod barriers;
mod bit_fields;
mod c_library;
pub(crate) mod control_flow;
mod conversions;
mod device_enqueue;
mod expander;
mod groups;
mod handles;
mod images;
mod instruction;
mod intel_avc;
mod mangling;
mod memory;
mod memory_order;
mod operands;
mod printf;
mod reductions;
mod resolve;
mod signatures;
mod spirv_calls;
mod table;
mod types;
mod work_items;

pub use atomics::{is_atomic_instruction, is_llvm_atomic, lower_llvm_atomics};
pub use barriers::{build_local_barrier, build_work_group_barrier};
pub(crate) use c_library::load_byte;
pub use handles::{HandleInference, HandleTypes};
pub(crate) use images::{FIRST_CHANNEL_ORDER, FIRST_DATA_TYPE};
pub use mangling::{get_parameter_pointees, parse_type_name};
pub use printf::get_string_literal;
pub(crate) use printf::{CONVERSION_SPECIFIERS, Precision, parse_conversions};
pub use resolve::is_builtin_name;
pub use table::{Builtins, DirectCall};
pub use types::{get_matrix_component, rename_target_type};
pub use work_items::{build_variable_load, build_work_group_loop, resolve_variable};
