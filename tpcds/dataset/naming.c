#include "tpcds/dataset/naming.h"

#include "tpcds/dataset/load/marks.h"
#include "tpcds/dataset/manifest/manifest.h"

static bool read_folder(DatasetTarget *target, const char *name, DatasetSpec *found, GError **error)
{
    if (target->location) {
        g_autofree char *ending = g_strconcat("/", name, DATASET_FOLDER_SUFFIX, NULL);
        bool has_the_name = target->storage && g_str_has_suffix(storage_uri(target->storage), ending);
        return !has_the_name || manifest_read_spec(target->storage, found, error);
    }
    /* A dry run goes on when no server tells it the warehouse. */
    if (!target->storage)
        return true;
    return dataset_target_rename(target, name, error) && manifest_read_spec(target->storage, found, error);
}

static bool read_database(CatalogClient *catalog, const char *name, DatasetSpec *found, GError **error)
{
    g_autoptr(GError) failure = NULL;
    g_auto(GStrv) tables = catalog_list_tables(catalog, name, &failure);
    if (!tables)
        return catalog_allow_inaccessible(failure, error);
    for (char **table = tables; *table && found->scale == 0; table++) {
        if (!tpcds_table_find(*table))
            continue;
        g_autoptr(GHashTable) properties = catalog_read_properties(catalog, name, *table, &failure);
        if (!properties)
            return catalog_allow_inaccessible(failure, error);
        DatasetMarks marks = dataset_marks_read(properties);
        if (marks.has_spec)
            *found = marks.spec;
    }
    return true;
}

/* Leaves found->scale 0 when no data set has this name. */
static bool find_owner(DatasetTarget *target, const char *name, DatasetSpec *found, GError **error)
{
    *found = (DatasetSpec){ 0 };
    if (!read_folder(target, name, found, error))
        return false;
    if (found->scale > 0 || !target->loader)
        return true;
    return read_database(loader_catalog(target->loader), name, found, error);
}

static bool has_default_codec(const DatasetTarget *target)
{
    return target->spec.compression == dataset_target_default_compression(target);
}

static bool needs_suffix(DatasetTarget *target, bool codec_was_given, bool *needs, GError **error)
{
    const DatasetSpec *spec = &target->spec;
    g_autofree char *plain = dataset_spec_database_name(spec);
    g_autofree char *suffixed = dataset_spec_database_name_with_codec(spec);
    DatasetSpec plain_owner, suffixed_owner;
    *needs = false;
    if (!find_owner(target, plain, &plain_owner, error))
        return false;
    if (dataset_spec_equal(&plain_owner, spec))
        return true;
    if (!find_owner(target, suffixed, &suffixed_owner, error))
        return false;
    bool other_codec_has_it = codec_was_given && dataset_spec_equal_but_for_codec(&plain_owner, spec);
    *needs = dataset_spec_equal(&suffixed_owner, spec) || !has_default_codec(target) || other_codec_has_it;
    return true;
}

bool dataset_naming_adopt(DatasetTarget *target, const char *database, GError **error)
{
    target->chooses_database = false;
    return dataset_target_rename(target, database, error);
}

static bool set_name(DatasetTarget *target, bool with_suffix, GError **error)
{
    g_autofree char *name =
        with_suffix ? dataset_spec_database_name_with_codec(&target->spec) : dataset_spec_database_name(&target->spec);
    return dataset_naming_adopt(target, name, error);
}

bool dataset_naming_settle(DatasetTarget *target, bool codec_was_given, GError **error)
{
    if (!target->chooses_database)
        return true;
    bool with_suffix = false;
    if (target->spec.format->compressible && !needs_suffix(target, codec_was_given, &with_suffix, error))
        return false;
    return set_name(target, with_suffix, error);
}

bool dataset_naming_assume(DatasetTarget *target, GError **error)
{
    return !target->chooses_database || set_name(target, !has_default_codec(target), error);
}
