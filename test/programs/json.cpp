// nlohmann's JSON: a document goes to text and to CBOR and back, and a broken one throws.
#include <nlohmann/json.hpp>
#include "driver.h"

using nlohmann::json;

static void round_of_work() {
  json document;
  for (int i = 0; i < 1000; i++) {
    document["items"].push_back({{"id", next_random()},
                                 {"name", "item \"" + std::to_string(i) + "\" \u00e9"},
                                 {"price", next_random() / 64.0},
                                 {"tags", {i % 2 == 0, nullptr, -i}}});
  }
  const std::string text = document.dump(2);
  note(text.size());
  CHECK(json::parse(text) == document);
  CHECK(json::from_cbor(json::to_cbor(document)) == document);
  try {
    document = json::parse(text.substr(0, 1000));
    CHECK(false);
  } catch (const json::parse_error &error) {
    note(error.byte);
  }
}
