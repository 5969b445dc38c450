package dev.tidemark.connector.debezium.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.connector.debezium.Samples;
import dev.tidemark.connector.debezium.table.DriverText;
import dev.tidemark.connector.debezium.table.Form;
import dev.tidemark.connector.debezium.table.Mapping;
import dev.tidemark.connector.debezium.table.TableColumn;
import java.math.BigDecimal;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import microsoft.sql.DateTimeOffset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The log and chunks both get their values from the driver's {@code getObject}. */
class SqlServerValuesTest {
  static Stream<Arguments> values() {
    return Stream.of(
        value("bit", 1, 0, true, "true"),
        value("tinyint", 3, 0, (short) 255, "255"),
        value("bigint", 19, 0, Long.MIN_VALUE, "-9223372036854775808"),
        value("decimal", 38, 10, new BigDecimal("0E-10"), "0.0000000000"),
        value("money", 19, 4, new BigDecimal("-922337203685477.5808"), "-922337203685477.5808"),
        value("real", 24, 0, 0.1f, "0.1"),
        value("float", 53, 0, 1e-7, "0.0000001"),
        value("nchar", 0, 0, "ü😀  ", "\"ü😀  \""),
        value("varchar", 0, 0, "", "\"\""),
        value(
            "uniqueidentifier",
            0,
            0,
            "6F9619FF-8B86-D011-B42D-00C04FC964FF",
            "\"6f9619ff-8b86-d011-b42d-00c04fc964ff\""),
        value("varbinary", 0, 0, new byte[] {0, -1}, "\"\\\\x00ff\""),
        value("timestamp", 0, 0, new byte[0], "\"\\\\x\""),
        value("date", 10, 0, Date.valueOf("0001-01-01"), "\"0001-01-01\""),
        value(
            "datetime",
            23,
            3,
            Timestamp.valueOf("1753-01-01 00:00:00.003"),
            "\"1753-01-01T00:00:00.003\""),
        value(
            "smalldatetime",
            16,
            0,
            Timestamp.valueOf("2024-02-29 10:20:00"),
            "\"2024-02-29T10:20:00\""),
        value(
            "datetime2",
            27,
            7,
            Timestamp.valueOf("9999-12-31 23:59:59.9999999"),
            "\"9999-12-31T23:59:59.9999999\""),
        value(
            "datetime2",
            27,
            7,
            Timestamp.valueOf("0001-01-01 00:00:00"),
            "\"0001-01-01T00:00:00.0000000\""),
        value(
            "time", 15, 6, Timestamp.valueOf("1900-01-01 23:59:59.000001"), "\"23:59:59.000001\""),
        value(
            "datetimeoffset",
            30,
            3,
            DateTimeOffset.valueOf(Timestamp.from(Instant.parse("1969-12-31T23:59:59.250Z")), 330),
            "\"1969-12-31T23:59:59.25+00:00\""));
  }

  @ParameterizedTest
  @MethodSource("values")
  void logAndChunkServeTheSame(SqlServerType type, Object value, String json) throws SQLException {
    Mapping mapping = type.mapping().orElseThrow();
    String chunk = Samples.chunkText(Samples.parts(mapping), value);

    assertThat(mapping.spellLogged(DriverText.of(value))).contains(chunk);
    assertThat(Samples.served(mapping, chunk)).isEqualTo(json);
  }

  @Test
  void finerTimesStayDistinctAndInOrder() {
    Form form = new SqlServerType("datetime2", 8, 27, 7, null).mapping().orElseThrow().form();
    List<LocalDateTime> moments =
        new Random(1)
            .longs(2000, 0, 3_000)
            .distinct()
            .sorted()
            .mapToObj(ticks ->
                LocalDateTime.of(1999, 12, 31, 23, 59, 59, 999_900_000).plusNanos(ticks * 100))
            .toList();

    assertThat(moments.stream().map(moment -> form.spell(moment.toString()).orElseThrow()).toList())
        .isSorted()
        .doesNotHaveDuplicates();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"text", "ntext", "image", "xml", "sql_variant", "geography", "hierarchyid"})
  void otherTypesAreNotServed(String name) {
    assertThat(new SqlServerType(name, 16, 0, 0, null).mapping()).isEmpty();
  }

  @Test
  void maxColumnIsMissingFromOldRowsAndNeedsAKey() {
    List<TableColumn> columns =
        Samples.parts(new SqlServerType("nvarchar", -1, 0, 0, "c").mapping().orElseThrow())
            .columns();

    assertThat(
            new SqlServerCatalog()
                .table(Samples.PARTS, Samples.VERSION, columns, Samples.KEYED, null)
                .shape()
                .identity())
        .containsExactly("ID");
    assertThat(
            new SqlServerCatalog()
                .table(Samples.PARTS, Samples.VERSION, columns, Samples.KEYLESS, null)
                .columns()
                .get(1)
                .hindrance())
        .contains("no primary key");
  }

  private static Arguments value(String type, int precision, int scale, Object value, String json) {
    return Arguments.of(
        new SqlServerType(type, 8, precision, scale, "Latin1_General_CI_AS"), value, json);
  }
}
