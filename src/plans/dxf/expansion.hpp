#pragma once

#include "plans/dxf/records.hpp"

namespace vrimmel::plans::dxf {

/// One INSERT may place a block in several columns and rows.
std::pair<unsigned, unsigned> copies_in(const Groups& insert);

/// Throws Fault if the blocks include themselves, or would unfold to more than the limits allow.
void check_expansion(const Records& records);

}  // namespace vrimmel::plans::dxf
