#include "report/page/data.h"
#include "report/page/document.h"
#include "report/page/parts.h"
#include "report/scaling/study.h"

int page_write_scaling(struct call *call, const struct study *study, const struct view *view)
{
    json_t *scaling =
        json_pack("{sb sb sb sf so}", "weak", study->weak, "by_nodes", study->by_nodes,
                  "by_elapsed", study->by_elapsed, "threshold", study->threshold, "verdict",
                  data_text(study_verdict(&call->arena, study)));

    study_rows(study, data_table_add,
               data_table_of_view(call, scaling, "runs", view, STUDY_MOST_RUNS));
    const int status = document_save(call, "scaling", scaling);
    json_decref(scaling);
    return status;
}
