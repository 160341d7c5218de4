<seeds>
  <seed family="brassica" listed="yes"><name>Red Russian kale</name></seed>
  <seed family="allium" listed="yes"><name>Musselburgh leek</name></seed>
  <seed family="allium" listed="no"><name>Trial line 77</name></seed>
</seeds>
