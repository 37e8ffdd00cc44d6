// Holds the hints, and once `ready` packs them (FIPS 204, Algorithm 20) while z is being read.
module wattle_hints #(
    parameter WIDTH = 1,
    parameter COLUMNS = 4  // that it looks at in a cycle, of which it packs up to four hints
) (
    input                 clk,
    input                 wipe,  // for 256 / WIDTH cycles or more
    input                 write,
    input   [4*WIDTH-1:0] row,
    input                 ready,
    output                done,
    output [(80+4)*8-1:0] bytes
);
  localparam LOW = $clog2(COLUMNS), LENGTH = (255 / WIDTH + 1) * WIDTH;

  reg [4*LENGTH-1:0] hints;
  reg [10:LOW] at;  // polynomial and column; 1,024 at the end
  reg [80*8-1:0] columns;
  reg [31:0] ends;
  reg [6:0] count;

  // Bit n says that one below n is set. It doubles its reach at each step, to stay shallow.
  function [COLUMNS-1:0] after_lowest(input [COLUMNS-1:0] bits);
    integer reach;
    begin
      after_lowest = bits << 1;
      for (reach = 1; reach < COLUMNS; reach = 2 * reach) after_lowest = after_lowest | after_lowest << reach;
    end
  endfunction

  reg [COLUMNS-1:0] left, later;
  reg [4*LOW-1:0] lowest, found, by_byte;
  reg [3:0] are_there, were_there;
  reg [7:LOW] found_at;
  reg ended_polynomial, was_done;
  reg [6:0] next_count;
  integer k, n;

  always @* begin
    left = hints[COLUMNS-1:0];
    lowest = 0;
    for (k = 0; k < 4; k = k + 1) begin
      later = after_lowest(left);
      are_there[k] = |left;
      for (n = 0; n < COLUMNS; n = n + 1)
        lowest[LOW*k+:LOW] = lowest[LOW*k+:LOW] | {LOW{left[n] && !later[n]}} & n[LOW-1:0];
      left = left & later;
    end
    by_byte = found;
    if (count[0]) by_byte = {by_byte[3*LOW-1:0], by_byte[4*LOW-1-:LOW]};
    if (count[1]) by_byte = {by_byte[2*LOW-1:0], by_byte[4*LOW-1-:2*LOW]};
    next_count = count;
    for (k = 0; k < 4; k = k + 1) next_count = next_count + {6'd0, were_there[k]};
  end

  wire packs = ready && !write && !at[10];
  wire moves_on = packs && left == 0;
  wire [1023:0] in_order;
  wire [1023:0] moved = in_order >> COLUMNS;
  wire [WIDTH-1:0] given[0:3];

  genvar p, c;
  generate
    for (p = 0; p < 4; p = p + 1) begin : polynomials
      assign in_order[256*p+:256] = hints[LENGTH*p+:256];
      for (c = 0; c < WIDTH; c = c + 1) begin : cells
        assign given[p][c] = row[4*c+p] && !wipe;
      end
    end
  endgenerate

  assign done = was_done;
  assign bytes = {ends, columns};

  integer poly, h;
  always @(posedge clk) begin
    for (poly = 0; poly < 4; poly = poly + 1)
      if (write || wipe) hints[LENGTH*poly+:LENGTH] <= {given[poly], hints[LENGTH*poly+WIDTH+:LENGTH-WIDTH]};
      else if (moves_on) hints[LENGTH*poly+:256] <= moved[256*poly+:256];
    if (packs && !moves_on) hints[COLUMNS-1:0] <= left;
    if (moves_on) at <= at + 1;

    {found, found_at, was_done} <= {lowest, at[7:LOW], at[10]};
    were_there <= packs ? are_there : 0;
    ended_polynomial <= moves_on && &at[7:LOW];
    count <= next_count;
    if (ended_polynomial) ends <= {1'b0, next_count, ends[31:8]};
    for (h = 0; h < 80; h = h + 1)
      if (!ready || h[6:0] >= count)
        columns[8*h+:8] <= ready && h[6:0] < next_count ? {found_at, by_byte[LOW*(h%4)+:LOW]} : 8'd0;
    if (!ready) {at, count, was_done} <= 0;
  end
endmodule
