CREATE TABLE customers (id bigint PRIMARY KEY, name text, credit numeric, "order" int, "eq" text, notes jsonb);
INSERT INTO customers SELECT n, 'Customer ' || n, n, n % 3, chr(96 + n % 26 + 1) FROM generate_series(1, 60) n;
INSERT INTO customers VALUES (9007199254740993, 'O''Hara & #1, 100% + more', 0.10000000000000000001, NULL, NULL,
  jsonb_build_object('big', 12345678901234567890, 'long', repeat('word ', 40) || 'end'));

CREATE TABLE orders (id int PRIMARY KEY, customer_id bigint REFERENCES customers);
INSERT INTO orders VALUES (1, 9007199254740993), (2, 7), (3, NULL), (4, 7);

CREATE TABLE "<img src=x onerror=alert(1)>?#'" ("<b>k</b>.""" text PRIMARY KEY, "__proto__" text);
INSERT INTO "<img src=x onerror=alert(1)>?#'" VALUES ('<script>alert(1)</script>', '$(touch ran) `touch ran`'), ('plain', NULL);

CREATE TABLE oversized (id int PRIMARY KEY, body text);
INSERT INTO oversized VALUES (1, repeat('x', 5000));

CREATE TABLE hosts (ip inet PRIMARY KEY, seen int);
INSERT INTO hosts SELECT '192.0.2.0'::inet + n, n % 2 FROM generate_series(1, 30) n;

CREATE TABLE drifted (id int PRIMARY KEY);
CREATE TABLE ticks (id serial PRIMARY KEY);
CREATE TABLE slow (id int PRIMARY KEY);
