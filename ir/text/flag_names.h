#pragma once

#include <string_view>
#include <utility>

#include "ir/inst.h"

namespace sheen {

// HoldsHandle is left out, since it follows from the type.
constexpr std::pair<Flag, std::string_view> kFlagNames[] = {
    {Flag::NoContraction, "precise"}, {Flag::RelaxedPrecision, "relaxed"}, {Flag::NonUniform, "nonuniform"},
    {Flag::Volatile, "volatile"},     {Flag::Specialised, "specialised"},  {Flag::CaseLabel, "label"},
    {Flag::Pinned, "pinned"},         {Flag::Repeats, "repeats"},
};

}  // namespace sheen
