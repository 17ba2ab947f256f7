// The Rust crate fast_image_resize, through its Python package. A call costs Python a microsecond.
#include <Python.h>

#include <memory>

#include "peers/agreement.h"
#include "peers/peers.h"

namespace sylvite::perf {
namespace {

constexpr const char* kScript = "import sys\nsys.path.append('" SYLVITE_PEERS_PYTHON_DIR R"(')
import functools, importlib.metadata
from cykooz_resizer import *

version = importlib.metadata.version("cykooz-resizer")
pool_of = functools.cache(ResizerThreadPool)

class Call:
    def __init__(self, pixels, kind, filter, width, height, new_width, new_height):
        self.images = ImageData(width, height, PixelType[kind], pixels), ImageData(new_width, new_height, PixelType[kind])
        self.resizer = Resizer()
        self.options = functools.cache(lambda threads: ResizeOptions(
            ResizeAlg.convolution(FilterType[filter]), use_alpha=False, thread_pool=pool_of(threads)))

    def run(self, threads):
        self.resizer.resize(*self.images, self.options(threads))

    def result(self):
        return self.images[1].get_buffer()
)";

using Object = std::shared_ptr<PyObject>;

Object owned(PyObject* object) {
  if (object != nullptr) return {object, Py_DecRef};
  PyErr_Print();
  throw std::runtime_error("fast_image_resize raised the exception above");
}

PyObject* script_name(const char* name) {
  static PyObject* const kNames = [] {
    Py_InitializeEx(0);
    PyObject* names = PyDict_New();
    owned(PyRun_String(kScript, Py_file_input, names, names));
    return names;
  }();
  return PyDict_GetItemString(kNames, name);
}

void add_resize(Workload& workload, const ResizeCall& call) {
  const ImageView& src = call.src;
  if (!call.is_antialiased() || src.type() == Type::s16) return;
  const std::string kind = (src.type() == Type::u8    ? "U8"
                            : src.type() == Type::u16 ? "U16"
                                                      : "F32") +
                           (src.channels() > 1 ? "x" + std::to_string(src.channels()) : "");
  const Interpolation method = call.options.interpolation;
  const char* filter = method == Interpolation::bilinear  ? "bilinear"
                       : method == Interpolation::bicubic ? "catmull_rom"
                                                          : "lanczos3";
  const test::Pixels pixels = download(src);
  PyObject* make = script_name("Call");
  const Object bytes =
      owned(PyBytes_FromStringAndSize(static_cast<const char*>(pixels.view().data()),
                                      static_cast<Py_ssize_t>(pixels.bytes().size())));
  const Object resizer =
      owned(PyObject_CallFunction(make, "Ossllll", bytes.get(), kind.c_str(), filter, src.width(),
                                  src.height(), call.ours.width(), call.ours.height()));
  const auto check = [=, ours = call.ours] {
    const Object result = owned(PyObject_CallMethod(resizer.get(), "result", nullptr));
    require_alike(ours, {PyBytes_AsString(result.get()), ours.type(), ours.layout()}, kBlendLevels);
  };
  workload.peers.push_back(
      {"fast_image_resize",
       [=] { owned(PyObject_CallMethod(resizer.get(), "run", "i", peers_context().threads)); },
       check});
}

const PeerFor<ResizeCall> kResize(add_resize);
const PeerLibrary kLibrary(
    [] { return std::string("cykooz-resizer ") + PyUnicode_AsUTF8(script_name("version")); },
    [](const Context&) {});

}  // namespace
}  // namespace sylvite::perf
