//! One test for each `cases/TOPIC/NAME.ll` and `cases/TOPIC/NAME.cl`, and a second on Vulkan if it runs a kernel.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use libtest_mimic::{Arguments, Completion, Trial};
use spirv_tests::case::{Verdict, check_case, is_executable};

fn main() -> Result<ExitCode> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("cases");
    let mut trials = Vec::new();
    for topic in list_directory(&root)?.into_iter().filter(|topic| topic.is_dir()) {
        for path in list_directory(&topic)? {
            if path.extension().is_some_and(|extension| extension == "ll" || extension == "cl") {
                let name = path.strip_prefix(&root)?.display().to_string();
                // The OpenCL test reports invalid directives.
                if is_executable(&path).unwrap_or(false) {
                    trials.push(create_trial(format!("{name}:vulkan"), path.clone(), true));
                }
                trials.push(create_trial(name, path, false));
            }
        }
    }
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}

fn create_trial(name: String, path: PathBuf, is_vulkan: bool) -> Trial {
    Trial::ignorable_test(name, move || match check_case(&path, is_vulkan) {
        Ok(Verdict::Passed) => Ok(Completion::Completed),
        Ok(Verdict::NotRun(reason)) => Ok(Completion::ignored_with(reason)),
        Err(error) => Err(format!("{error:#}").into()),
    })
}

fn list_directory(directory: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(directory)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}
