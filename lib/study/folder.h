/* Taking a study's folder for as long as the study runs. */
#pragma once

#include "results/recorder.h"
#include "results/study.h"
#include "study/file.h"

typedef struct {
    StudyRecord *record; /* with one variant for each of the file's, in the same order */
    char *made;          /* its path, if it was not there before */
    int lock, times;     /* descriptors; -1 when closed */
} StudyFolder;

/* NULL makes a new folder under ./results. One that holds a study is refused, unless `resume` and its variants are the
 * file's. So is one with files that a study would overwrite. It writes nothing yet. */
MUST_CHECK StudyFolder *study_folder_open(const char *path, bool resume, const StudyFile *file, GError **error);

/* A folder that it made, and that is still empty, is removed. */
void study_folder_free(StudyFolder *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StudyFolder, study_folder_free)

/* Writes run-times.csv with what these RunRecorder * have so far, and has them add their later executions. */
MUST_CHECK bool study_folder_gather_times(StudyFolder *folder, const GPtrArray *recorders, GError **error);
