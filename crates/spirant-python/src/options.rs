//! Converts keyword arguments to [`Options`].

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use spirant::{DebugInfo, FpContract, Options, TargetEnv};

const TARGET_ENVS: [(&str, TargetEnv); 4] = [
    ("opencl", TargetEnv::OpenCl),
    ("vulkan1.2", TargetEnv::Vulkan1_2),
    ("vulkan1.3", TargetEnv::Vulkan1_3),
    ("vulkan1.4", TargetEnv::Vulkan1_4),
];
const FP_CONTRACTS: [(&str, FpContract); 3] =
    [("on", FpContract::On), ("off", FpContract::Off), ("fast", FpContract::Fast)];
const DEBUG_INFOS: [(&str, DebugInfo); 3] = [
    ("ocl-100", DebugInfo::OpenCl100),
    ("nonsemantic-shader-100", DebugInfo::NonSemantic100),
    ("strip", DebugInfo::Strip),
];

pub(crate) fn parse_options(keywords: &Bound<'_, PyDict>) -> PyResult<Options> {
    let (py, mut options) = (keywords.py(), Options::default());
    for (name, value) in keywords {
        let name: String = name.extract()?;
        set_option(&mut options, &name, &value)
            .map_err(|error| PyErr::from_type(error.get_type(py), format!("option {name}: {}", error.value(py))))?;
    }
    Ok(options)
}

fn set_option(options: &mut Options, name: &str, value: &Bound<'_, PyAny>) -> PyResult<()> {
    match name {
        "target_env" => options.target_env = parse_choice(value, &TARGET_ENVS)?,
        "max_version" => {
            let version = value.extract::<&str>()?.parse();
            options.max_version = version.map_err(|error| PyValueError::new_err(format!("{error}")))?;
        }
        "extensions" => {
            if let Some(message) = options.apply_extensions(value.extract()?).pop() {
                return Err(PyValueError::new_err(message));
            }
        }
        "triple" => options.triple = value.extract()?,
        "kernels" => options.kernels = value.extract()?,
        "entries" => options.entries = value.extract()?,
        "no_undefined" => options.no_undefined = value.extract()?,
        "generic_pointers" => options.generic_pointers = value.extract()?,
        "fp_contract" => options.fp_contract = parse_choice(value, &FP_CONTRACTS)?,
        "debug_info" => options.debug_info = parse_choice(value, &DEBUG_INFOS)?,
        "imported_intrinsics" => options.imported_intrinsics = value.extract()?,
        "push_constant_limit" => options.push_constant_limit = value.extract()?,
        "device_fuses_fma" => options.device_fuses_fma = value.extract()?,
        "threads" => options.threads = value.extract()?,
        "memory_limit" => options.memory_limit = value.extract()?,
        _ => return Err(PyTypeError::new_err("expected a key of spirant.Options")),
    }
    Ok(())
}

fn parse_choice<T: Copy>(value: &Bound<'_, PyAny>, choices: &[(&str, T)]) -> PyResult<T> {
    let text: &str = value.extract()?;
    choices.iter().find(|choice| choice.0 == text).map(|choice| choice.1).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|choice| choice.0).collect();
        PyValueError::new_err(format!("expected one of {}, found {text:?}", names.join(", ")))
    })
}
