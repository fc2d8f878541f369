"""Tests of the installed wheel. `scripts/check-python.sh` runs them."""

import pickle
import subprocess
import sys
import tempfile
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, get_type_hints

import spirant
from llvmlite import binding

ROOT = Path(__file__).resolve().parents[3]
COMMAND = Path(sys.executable).with_name("spirant")
SCALE_PATH = ROOT / "examples" / "scale.ll"
SCALE = SCALE_PATH.read_text()
CALLER = """target triple = "spirv64"
declare i32 @get_answer()
define spir_kernel void @test(ptr addrspace(1) %out) {
  %answer = call i32 @get_answer()
  store i32 %answer, ptr addrspace(1) %out
  ret void
}"""
CALLEE = 'target triple = "spirv64"\ndefine i32 @get_answer() {\n  ret i32 42\n}'


def run_program(*arguments: str | Path, stdin: bytes = b"") -> bytes:
    return subprocess.run(arguments, input=stdin, stdout=subprocess.PIPE, check=True).stdout


class TranslationTest(unittest.TestCase):
    def test_every_input_form_gives_the_output_of_the_command(self) -> None:
        expected = run_program(COMMAND, SCALE_PATH, "-o", "-")
        module, text = binding.parse_assembly(SCALE), SCALE.encode()
        for ir in (SCALE, text, bytearray(text), memoryview(text), SCALE_PATH, module, module.as_bitcode()):
            with self.subTest(form=type(ir).__name__):
                self.assertEqual(spirant.translate(ir), expected)

    def test_every_option_is_accepted_and_matches_its_flag(self) -> None:
        options = spirant.Options(
            target_env="vulkan1.3",
            max_version="1.5",
            extensions="+all",
            triple="spirv64",
            kernels=["scale"],
            entries=("scale",),
            no_undefined=True,
            generic_pointers=True,
            fp_contract="fast",
            debug_info="strip",
            imported_intrinsics=[],
            push_constant_limit=32,
            device_fuses_fma=True,
            threads=1,
            memory_limit=None,
        )
        self.assertEqual(options.keys(), get_type_hints(spirant.Options).keys())
        flags = "--target-env=vulkan1.3 --spirv-max-version=1.5 --spirv-fp-contract=fast --push-constant-limit=32"
        expected = run_program(COMMAND, SCALE_PATH, *flags.split(), "--generic-pointers", "-o", "-")
        self.assertEqual(spirant.translate(SCALE, **options), expected)

    def test_report_describes_the_kernels(self) -> None:
        report = spirant.Translator(target_env="vulkan1.3").translate(SCALE).report
        (kernel,) = report["kernels"]
        self.assertEqual([argument["name"] for argument in kernel["arguments"]], ["data", "factor"])
        self.assertIn("bufferDeviceAddress", report["vulkan"]["device_features"])

    def test_inputs_and_libraries_define_symbols(self) -> None:
        translator, library = spirant.Translator(), spirant.Library(CALLEE)
        self.assertEqual(translator.translate(CALLER).report["imports"], ["get_answer"])
        for result in (translator.translate(CALLER, CALLEE), translator.translate(CALLER, libraries=[library])):
            output = run_program(COMMAND, "run", "--global", "1", "--arg", "i32[1]", stdin=result.spirv)
            self.assertEqual(output, b"arg 0: 42\n")


class ErrorTest(unittest.TestCase):
    def test_error_has_its_location_and_survives_pickling(self) -> None:
        with tempfile.TemporaryDirectory() as directory, self.assertRaises(spirant.Error) as raised:
            path = Path(directory) / "invalid.ll"
            path.write_text(CALLER.replace("store i32 %answer", "store i32 %unknown"))
            spirant.translate(path)
        error = pickle.loads(pickle.dumps(raised.exception))
        self.assertEqual((error.kind, error.file, error.line, error.symbol), ("Malformed", str(path), 5, "test"))
        self.assertIn("%unknown", str(error))

    def test_translator_is_usable_after_an_error(self) -> None:
        translator = spirant.Translator(no_undefined=True)
        with self.assertRaisesRegex(spirant.Error, "^no_undefined: undefined symbols: @get_answer"):
            translator.translate(CALLER)
        self.assertEqual(translator.translate(SCALE).spirv, spirant.translate(SCALE))

    def test_invalid_arguments_are_named(self) -> None:
        cases: list[tuple[dict[str, Any], type[Exception], str]] = [
            ({"target": "opencl"}, TypeError, "option target: "),
            ({"target_env": "metal"}, ValueError, "option target_env: expected one of opencl, "),
            ({"extensions": "+SPV_KHR_fmaa"}, ValueError, "the nearest is `SPV_KHR_fma`"),
            ({"entries": "scale"}, TypeError, "option entries: "),
            ({"threads": 0}, ValueError, "option threads: "),
            ({"ir": 7}, TypeError, "ir: expected bytes"),
        ]
        for arguments, exception, message in cases:
            with self.subTest(arguments=arguments), self.assertRaisesRegex(exception, message):
                spirant.translate(**{"ir": SCALE, **arguments})

    def test_command_exits_with_status_1(self) -> None:
        process = subprocess.run([COMMAND, "-", "-o", "-"], input=b"define", capture_output=True, check=False)
        self.assertEqual(process.returncode, 1)
        self.assertTrue(process.stderr.startswith(b"spirant: error: "))


class ThreadTest(unittest.TestCase):
    def test_translation_releases_the_gil(self) -> None:
        functions = "".join(f"define i32 @f{index}(i32 %x) {{\n  ret i32 %x\n}}\n" for index in range(5000))
        ir, translator = f'target triple = "spirv64"\n{functions}', spirant.Translator(threads=1)
        thread = threading.Thread(target=translator.translate, args=[ir])
        # With this interval, the new thread keeps the GIL until it releases it or ends.
        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(1000)
        thread.start()
        self.assertTrue(thread.is_alive())
        thread.join()

    def test_threads_share_a_translator_and_a_library(self) -> None:
        translator, libraries = spirant.Translator(), [spirant.Library(CALLEE)]
        with ThreadPoolExecutor(4) as pool:
            outputs = set(pool.map(lambda _: translator.translate(CALLER, libraries=libraries).spirv, range(64)))
        self.assertEqual(outputs, {spirant.translate(CALLER, libraries=libraries)})


class ExampleTest(unittest.TestCase):
    def test_example_runs_on_both_apis(self) -> None:
        for target_env in ("opencl", "vulkan1.3"):
            with self.subTest(target_env=target_env):
                spirv = run_program(sys.executable, ROOT / "examples" / "polynomial.py", target_env)
                output = run_program(COMMAND, "run", "--global", "4", "--arg", "f32[]=0,1,2,3", stdin=spirv)
                self.assertEqual(output, b"arg 0: 1.0 6.0 17.0 34.0\n")
