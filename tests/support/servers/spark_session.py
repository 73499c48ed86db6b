"""A PySpark script. Each line of JSON that it reads has "rows" or "estimates", and a statement. It prints a line with
the answer or the error. The estimates are the optimiser's counts of rows, and of each column's distinct values."""

import json
import sys

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()


def number(option):
    return int(str(option.get())) if option.isDefined() else None


def estimates(frame):
    statistics = frame._jdf.queryExecution().optimizedPlan().stats()
    columns = spark._jvm.scala.jdk.javaapi.CollectionConverters.asJava(statistics.attributeStats().toList())
    return number(statistics.rowCount()), {pair._1().name(): number(pair._2().distinctCount()) for pair in columns}


for line in sys.stdin:
    wanted, statement = json.loads(line)
    try:
        frame = spark.sql(statement)
        reply = {"answer": estimates(frame) if wanted == "estimates" else frame.collect()}
    except Exception as error:
        reply = {"error": str(error)}
    print(json.dumps(reply, default=str), flush=True)
