// One function for each kind of request. Any of them may throw, which `respond` words.
#pragma once

#include "web/engine/computer.hpp"
#include "web/engine/response.hpp"

namespace workbook::web {

Response give_starter(const Json& request, Computer& computer);
Response give_hint(const Json& request, Computer& computer);
Response give_solution(const Json& request, Computer& computer);
Response reset_answer(const Json& request, Computer& computer);

Response check_answer(const Json& request, Computer& computer);

Response list_progress(const Json& request, Computer& computer);
Response pack_answers(const Json& request, Computer& computer);
Response unpack_answers(const Json& request, Computer& computer);

Response run_playground(const Json& request, Computer& computer);
Response run_edited_lesson(const Json& request, Computer& computer);

}  // namespace workbook::web
