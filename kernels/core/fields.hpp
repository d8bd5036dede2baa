// Reflection for plain records. Checkpoints store fields by these names, and the self-test names
// the first field in which two backends differ.
#pragma once

#include <cstddef>
#include <string_view>
#include <type_traits>

namespace vrimmel {

template <class Visit, class... Members>
void visit_named_fields(std::string_view names, Visit&& visit, const Members&... members) {
  const auto next_name = [&names] {
    const std::string_view name = names.substr(0, names.find(", "));
    names.remove_prefix(name.size() == names.size() ? name.size() : name.size() + 2);
    return name;
  };
  (visit(next_name(), members), ...);
}

template <class... Members>
std::integral_constant<size_t, (sizeof(Members) + ...)> size_of_fields(const Members&...);

/// Lists every data member, at the end of a struct. It defines `for_each_field(visit)`, which calls
/// `visit(name, member)`. Renaming a member of a persistent record changes the checkpoint format.
#define VRIMMEL_FIELDS(...)                                                      \
  template <class Visit>                                                         \
  void for_each_field(Visit&& visit) const {                                     \
    static_assert(decltype(size_of_fields(__VA_ARGS__))::value == sizeof(*this), \
                  "a member is not listed, or the record has padding");          \
    visit_named_fields(#__VA_ARGS__, visit, __VA_ARGS__);                        \
  }

template <class Record>
concept HasFields = requires { &Record::template for_each_field<int>; };

template <class Record, class Member>
size_t offset_within(const Record& record, const Member& member) {
  return reinterpret_cast<const char*>(&member) - reinterpret_cast<const char*>(&record);
}

}  // namespace vrimmel
