"""A PySpark script. Its JSON argument lists [folder, format, text folder, conditions]. For each condition it prints a
line of JSON: the count and checksum of the matching rows in the folder and in the text, and how many rows were read."""

import json
import sys

from pyspark.sql import SparkSession

spark = SparkSession.builder.config("spark.sql.adaptive.enabled", "false").getOrCreate()


def summarize(frame, conditions):
    """In one pass, which uses no index."""
    sums = (f"array(count_if({test}), sum(if({test}, hash(*), 0)))" for test in conditions)
    return frame.selectExpr(*sums)


texts = {}
for folder, file_format, text, conditions in json.loads(sys.argv[1]):
    frame = spark.read.format(file_format).load(folder)
    if text not in texts:
        texts[text] = summarize(spark.read.csv(text, frame.schema, sep="|", quote=""), conditions).collect()[0]
    for condition, expected in zip(conditions, texts[text], strict=True):
        query = summarize(frame.where(condition), ["true"])
        ours = query.collect()[0][0]
        scan = query._jdf.queryExecution().executedPlan().collectLeaves().head()
        print(json.dumps({"ours": ours, "text": expected, "read": scan.metrics().apply("numOutputRows").value()}))
