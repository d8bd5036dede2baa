// The whole library. docs/cpp.md says what each header is for.
#pragma once

#include "vrimmel/batch.hpp"
#include "vrimmel/benchmark.hpp"
#include "vrimmel/check.hpp"
#include "vrimmel/document.hpp"
#include "vrimmel/drawing.hpp"
#include "vrimmel/export.hpp"
#include "vrimmel/measure.hpp"
#include "vrimmel/paths.hpp"
#include "vrimmel/run.hpp"
#include "vrimmel/study.hpp"
#include "vrimmel/version.hpp"
